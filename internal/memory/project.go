package memory

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"prism/internal/fault"
	"prism/internal/git"
)

// GlobalID stands for no project: it owns the engrams that every project sees.
const GlobalID = "global"

// Project is a repository, whichever clone or work tree it is seen through.
type Project struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Remote is the origin without its scheme and credentials.
	Remote string `json:"remote,omitempty"`
	// Root is the top of this work tree. It is empty for a project that is not the one at hand.
	Root string `json:"root,omitempty"`

	// claim is a file in the clone's git folder, with the ID under which the clone last used the memory.
	claim string
	// pathID is the ID that it has while it has no remote.
	pathID string
}

func (p Project) dir() string { return Data("projects", p.ID) }

// Identify returns the project around a folder. No file that a clone brings along has a say in it.
// A clone whose address has changed is still its earlier project, until its memory is next opened and follows.
func Identify(dir string) Project { return identify(dir).earlier() }

func identify(dir string) Project {
	project := repositoryAround(dir)
	if id := os.Getenv("PRISM_PROJECT_ID"); id != "" {
		project.ID, project.claim = cmp.Or(Slug(id), digest(id)), ""
	}
	return project
}

func repositoryAround(dir string) Project {
	dir, _ = filepath.Abs(dir) // without a folder there is no project
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	repo, err := git.Find(dir)
	if err != nil {
		return Project{ID: GlobalID, Name: GlobalID}
	}
	project := Project{
		ID: digest(repo.Main), Name: filepath.Base(repo.Main), Root: repo.Root,
		claim: filepath.Join(repo.Common, "prism-memory"),
	}
	project.pathID = project.ID
	remotes := repo.Remotes()
	for name, remote := range remotes {
		remote = address(remote, repo.Main)
		if renamed := remotes["origin"] == "" && digest(remote) == readID(project.claim); renamed || name == "origin" {
			project.ID, project.Remote = digest(remote), remote
		}
	}
	return project
}

// ProjectOf returns the project that work in a folder was for, if the folder is in a repository.
func (m *Memory) ProjectOf(dir string) (Project, bool) {
	project := repositoryAround(dir).earlier()
	if m.Project.Root != "" && repositoryAround(m.Project.Root).earlier().ID == project.ID {
		project.ID = m.Project.ID
	}
	return project, filepath.IsAbs(dir) && project.Root != ""
}

// Enrol notes that the project uses the memory, so that its sessions are given the global rules too.
func (m *Memory) Enrol() error {
	err := os.MkdirAll(m.Project.dir(), 0o700)
	m.Project.registerClone()
	return err
}

// Enrolled reports whether the project uses the memory. Any write enrols it.
func (p Project) Enrolled() bool {
	_, err := os.Stat(p.dir())
	return err == nil
}

// address is the same for the SSH and HTTPS spellings of a remote.
func address(remote, checkout string) string {
	host, path, scpLike := strings.Cut(remote, ":")
	if parsed, err := url.Parse(remote); err == nil && strings.Contains(remote, "://") {
		host, path = parsed.Hostname(), parsed.Path
	} else if !scpLike {
		if host, path = "", remote; !filepath.IsAbs(path) {
			path = filepath.Join(checkout, path)
		}
	} else if at := strings.LastIndex(remote, "@"); at > len(host) {
		return address("ssh://"+remote[at+1:], checkout) // a password that is not valid in a URL
	}
	host = host[strings.LastIndex(host, "@")+1:]
	whole := host + "/" + strings.TrimSuffix(strings.Trim(path, "/"), ".git")
	if host == "" {
		return whole
	}
	return strings.ToLower(whole)
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}

// Projects lists every project that has stored anything, by name.
func (m *Memory) Projects(ctx context.Context) ([]Project, error) {
	return read(ctx, m, func(rows *sql.Rows) (p Project, err error) {
		err = rows.Scan(&p.ID, &p.Name, &p.Remote)
		return p, err
	}, "SELECT id, name, remote FROM projects WHERE id != ? ORDER BY name, id", GlobalID)
}

// FindProject returns the project with an ID or a name.
func (m *Memory) FindProject(ctx context.Context, id string) (Project, error) {
	projects, err := m.Projects(ctx)
	if id == m.Project.ID || err != nil {
		return m.Project, err
	}
	found := slices.DeleteFunc(append(projects, Project{ID: GlobalID}), func(p Project) bool {
		return p.ID != id && !strings.EqualFold(p.Name, id)
	})
	if len(found) != 1 {
		message := fmt.Sprintf("no project is called %q", id)
		if len(found) > 1 {
			message = fmt.Sprintf("%d projects are called %q: give the ID of one", len(found), id)
		}
		return Project{}, &fault.Refusal{Code: fault.UnknownItem, Message: message, Remedy: "prism memory projects"}
	}
	if found[0].ID == m.Project.ID {
		return m.Project, nil
	}
	return found[0], nil
}
