package record

// Standing says in a word or two how far an issue is. That of an open one is its phase or its status.
type Standing string

// The standings of an issue that is closed, or no longer wanted.
const (
	Finished Standing = "finished"
	// FinishedInPlace is verified, but only beside files that are left out, since copies could not run its checks.
	FinishedInPlace Standing = "finished, but checked only in the work tree"
	Dropped         Standing = "dropped"
	Cancelled       Standing = "cancelled"
	ClosedByHand    Standing = "closed by hand"
	ClosedOutside   Standing = "closed outside Prism"
)
