package recording

// maxOpenCursors limits Recorder.openCursors. While it is full, no further page becomes a finding.
const maxOpenCursors = 4096

// trackCursors closes the cursor that event, a successful request of g, continues. If it continues none, and its page ended
// before it had returned Limit items, the page's cursor is opened. A caller that stops at a later page, or after a page of
// Limit items, presumably has all the items that it needs.
//
// Only a request of the same shape continues a page, since two queries can end at the same key.
func (r *Recorder) trackCursors(g *groupState, event *Event) {
	if event.StartCursor != "" {
		hash := event.ShapeID ^ computeHash(event.StartCursor)
		g.unfollowedCount -= r.openCursors[hash]
		delete(r.openCursors, hash)
		return
	}
	if event.NextCursor == "" || len(r.openCursors) >= maxOpenCursors {
		return
	}
	if limit := int(event.Input.Get("Limit").Int()); limit > 0 && limit == event.Activity.ItemsAccepted {
		return
	}
	r.openCursors[event.ShapeID^computeHash(event.NextCursor)]++
	g.unfollowedCount++
}
