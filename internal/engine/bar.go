package engine

import (
	"os"

	"github.com/gofrs/flock"

	"prism/internal/fault"
	"prism/internal/local"
	"prism/lifecycle"
	"prism/lifecycle/record"
)

const barFolder = "working"

func barFile(id string) string { return barFolder + "/" + local.Key(id) }

// BarApproval keeps an item from being approved while a worker has its step. A worker can strip the variables
// that give it away, but not this lock, which ends with this process as the worker does.
func (e *Engine) BarApproval(id string) (lift func(), err error) {
	if _, err := e.Local.Folder(barFolder); err != nil {
		return nil, err
	}
	lock := flock.New(e.Local.Path(barFile(id)))
	return func() { _, _ = lock.Unlock(), e.Local.Remove(barFile(id)) }, lock.Lock()
}

// barred is the refusal of an approval that would write to such an item, or nil.
func (e *Engine) barred(event lifecycle.Event, writes []record.Write) *fault.Refusal {
	if _, approves := event.(lifecycle.Approve); !approves {
		return nil
	}
	for _, write := range writes {
		if write.Update == nil {
			continue
		}
		lock := flock.New(e.Local.Path(barFile(write.Update.ID)), flock.SetFlag(os.O_RDONLY))
		free, err := lock.TryRLock()
		if _ = lock.Unlock(); !free && err == nil {
			return &fault.Refusal{
				Code: fault.ItemBlocked, Remedy: "prism approve " + write.Update.ID,
				Message: "a worker of `prism run` is at work on " + write.Update.ID +
					": approve when the run stops at the gate, or interrupt it first",
			}
		}
	}
	return nil
}
