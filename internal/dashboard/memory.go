package dashboard

import (
	"cmp"
	"net/http"

	"prism/internal/fault"
	"prism/internal/memory"
	"prism/internal/skills"
)

// withMemory opens the memory of the project that a request names, or else of this one.
func withMemory[T any](s *Server, use func(*http.Request, *memory.Memory) (T, error)) endpoint[T] {
	return func(r *http.Request) (value T, err error) {
		here, err := memory.Open(s.dir)
		if err != nil {
			return value, err
		}
		defer here.Close()
		project, err := here.FindProject(r.Context(), cmp.Or(r.URL.Query().Get("project"), here.Project.ID))
		if err != nil {
			return value, err
		}
		if err := ReadOnly(); err != nil && project.ID != here.Project.ID { // an agent sees its own project alone
			return value, err
		}
		m := here.Of(project)
		defer m.Close()
		// A project's engram hides a global one with the same ID.
		engram, _ := m.Get(r.Context(), r.PathValue("id"))
		if engram.Scope == memory.InProject && r.URL.Query().Get("scope") == string(memory.Global) {
			m = here.Of(memory.Project{ID: memory.GlobalID})
			defer m.Close()
		}
		return use(r, m)
	}
}

type memoryReply struct {
	memory.Page
	Project    memory.Project    `json:"project"`
	Projects   []memory.Project  `json:"projects"`
	Registries []skills.Registry `json:"registries"`
	ReadOnly   bool              `json:"read_only"`
}

func listEngrams(r *http.Request, m *memory.Memory) (memoryReply, error) {
	ctx, query := r.Context(), r.URL.Query()
	page, err := m.Browse(ctx, query.Get("q"), cmp.Or(memory.State(query.Get("state")), memory.Active))
	projects, projectsErr := m.Projects(ctx)
	readOnly := ReadOnly() != nil
	if readOnly {
		projects = []memory.Project{}
	}
	registries, registriesErr := skills.Registries()
	return memoryReply{page, m.Project, projects, registries, readOnly}, cmp.Or(err, projectsErr, registriesErr)
}

func trend(r *http.Request, m *memory.Memory) ([]memory.Point, error) {
	return m.Trend(r.Context(), r.PathValue("id"))
}

func edit(r *http.Request, m *memory.Memory) (memory.Engram, error) {
	switch ctx, id, action := r.Context(), r.PathValue("id"), r.PathValue("action"); action {
	case "pin", "unpin":
		return m.Pin(ctx, id, action == "pin")
	case "forget":
		return m.Forget(ctx, id)
	case "restore":
		return m.Restore(ctx, id)
	case "correct":
		text, err := wordsField(r, "correction")
		if err != nil {
			return memory.Engram{}, err
		}
		return m.Correct(ctx, id, text)
	default:
		return memory.Engram{}, fault.Misuse("an engram cannot be told to "+action, "reload the page")
	}
}
