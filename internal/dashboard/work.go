package dashboard

import (
	"net/http"
	"path/filepath"

	"prism/approval"
	"prism/internal/engine"
	"prism/lifecycle/change"
	"prism/lifecycle/view"
)

func withEngine[T any](s *Server, use func(*http.Request, *engine.Engine) (T, error)) endpoint[T] {
	return func(r *http.Request) (value T, err error) {
		e, err := engine.Open(s.dir)
		if err != nil {
			return value, err
		}
		e.Wait = 0 // the page shows checks that are under way
		return use(r, e)
	}
}

// rights says what the page may offer. The engine refuses the rest in any case.
type rights struct {
	ReadOnly bool `json:"read_only"`
	Signed   bool `json:"signed"`
}

func rightsIn(e *engine.Engine) rights { return rights{ReadOnly() != nil, e.Config.Signed()} }

type boardReply struct {
	view.Board
	rights
	Project string `json:"project"`
}

func board(r *http.Request, e *engine.Engine) (boardReply, error) {
	board, err := e.Board(r.Context())
	return boardReply{board, rightsIn(e), filepath.Base(e.Project)}, err
}

type itemReply struct {
	view.Item
	rights
}

func itemView(r *http.Request, e *engine.Engine) (itemReply, error) {
	page, err := e.ItemView(r.Context(), r.PathValue("id"))
	return itemReply{page, rightsIn(e)}, err
}

// diff leaves out the text of files that a page could not show in good time.
func diff(r *http.Request, e *engine.Engine) (change.Diff, error) {
	const longestPatch = 200 << 10
	room := 10 * longestPatch
	diff, err := e.WholeDiff(r.Context(), r.PathValue("id"))
	for i, file := range diff.Files {
		if len(file.Patch) > min(longestPatch, room) {
			diff.Files[i].Patch = ""
		}
		room -= len(diff.Files[i].Patch)
	}
	return diff, err
}

func approve(r *http.Request, e *engine.Engine) (view.Step, error) {
	digest, err := wordsField(r, "digest")
	if err != nil {
		return view.Step{}, err
	}
	return e.Approve(r.Context(), r.PathValue("id"), digest, approval.Grant{Channel: approval.Dashboard})
}

func refine(r *http.Request, e *engine.Engine) (view.Step, error) {
	feedback, err := wordsField(r, "feedback")
	if err != nil {
		return view.Step{}, err
	}
	return e.Refine(r.Context(), r.PathValue("id"), feedback)
}
