package api

import (
	"cmp"
	"crypto/md5"
	"encoding/base64"
	"encoding/binary"
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/expr"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/partiql"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/trace"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// maxBranchesPerPage limits the number of plan branches that one page of a SELECT reads.
const maxBranchesPerPage = 10

// plannedSelect is a SELECT statement with its plan and the read parameters that all branches share.
type plannedSelect struct {
	*statement
	plan *partiql.Plan
	read store.ReadSpec
}

// checkIndexKeySchema rejects a SELECT on an index with a multi-attribute key. Despite the message, the table and its
// other indexes can be read.
func (s *statement) checkIndexKeySchema() error {
	if ix := s.table.FindIndex(s.Index); ix != nil && ix.Kind == schema.Global && ix.HasMultiAttributeKey() {
		return apierror.Validation("PartiQL statements cannot be executed on tables with multi-attribute HASH keys or multi-attribute RANGE keys.")
	}
	return nil
}

// planSelect resolves the index of the SELECT statement s, validates s against it and plans the read.
func (s *statement) planSelect() (_ *plannedSelect, err error) {
	read := store.ReadSpec{Consistent: s.input.Get("ConsistentRead").Bool(), Limit: int(s.input.Get("Limit").Int())}
	if ix := s.table.FindIndex(s.Index); ix == nil || ix.Phase == store.Creating {
		// Unlike Query and Scan, SELECT does not name the index.
		return nil, apierror.Validation("The table does not have the specified index")
	}
	read.Index, err = findReadableIndex(s.table, s.Index, "Scan")
	if err := cmp.Or(err, s.checkIndexKeySchema(), s.ColumnError); err != nil {
		return nil, err
	}
	if read.Consistent && read.Index.Kind == schema.Global {
		return nil, apierror.Validation("Strongly consistent read is not supported on Global Secondary Indexes")
	}
	read.Fetch, err = needsTableFetch(read.Index, s.listSelectedAttributes())
	if err != nil {
		return nil, err
	}
	plan, err := s.BuildPlan(read.Index, func(filter *expr.Node) error { return checkFilterProjected(&read, filter) })
	if err != nil {
		return nil, err
	}
	read.Scan = plan.Scan
	read.Reverse = plan.Reverse
	return &plannedSelect{s, plan, read}, nil
}

// listSelectedAttributes returns the top-level attributes in the select list. They are in the order in which DynamoDB's
// error messages list them, which is that of a Java HashSet with its initial 16 buckets.
func (s *statement) listSelectedAttributes() (attributes []string) {
	const bucketCount = 16
	for bucket := range uint32(bucketCount) {
		for _, column := range s.Columns {
			name := column.Path[0].Name
			if hash := computeJavaHash(name); (hash^hash>>16)%bucketCount == bucket {
				attributes = append(attributes, name)
			}
		}
	}
	return attributes
}

// computeJavaHash returns the result of Java's String.hashCode for text, unless text has a character beyond U+FFFF.
func computeJavaHash(text string) (hash uint32) {
	for _, character := range text {
		hash = 31*hash + uint32(character)
	}
	return hash
}

// selectCursor is the position at which a SELECT resumes: in the plan branch with index branch, after the key after, or
// at the start of the branch if after is "".
type selectCursor struct {
	branch int
	after  key.Key
}

func newInvalidNextTokenError() error { return apierror.Validation("Invalid NextToken") }

// buildNextTokenPrefix returns the prefix of every NextToken of s: nextTokenMagic, followed by the fingerprint of the
// statement's text and parameters.
func (s *statement) buildNextTokenPrefix() string {
	sum := computeFingerprint(s.input.Get("Statement"), nil) + computeFingerprint(s.input.Get("Parameters"), nil)
	return string(binary.BigEndian.AppendUint64([]byte(nextTokenMagic), sum))
}

const nextTokenMagic = "ql1"

func (s *plannedSelect) encodeNextToken(position selectCursor) string {
	return base64.StdEncoding.EncodeToString(append(append([]byte(s.buildNextTokenPrefix()), byte(position.branch)), position.after...))
}

// decodeNextToken returns the position in the request's NextToken, or the start of the plan if there is no token. It
// rejects a token that was issued for another statement.
func (s *plannedSelect) decodeNextToken() (selectCursor, error) {
	nextToken := s.input.Get("NextToken")
	if nextToken == nil {
		return selectCursor{}, nil
	}
	decoded, err := base64.StdEncoding.DecodeString(nextToken.Text())
	switch token, prefix := string(decoded), s.buildNextTokenPrefix(); {
	case err != nil || len(token) <= len(prefix) || token[:len(nextTokenMagic)] != nextTokenMagic:
		return selectCursor{}, newInvalidNextTokenError()
	case token[:len(prefix)] != prefix || int(token[len(prefix)]) >= len(s.plan.Branches):
		return selectCursor{}, apierror.Validation("NextToken does not match request")
	default:
		return selectCursor{int(token[len(prefix)]), key.Key(token[len(prefix)+1:])}, nil
	}
}

// executeSelect reads the branches of a SELECT in order until the page is full, and writes the response.
func (c *call) executeSelect(statement *statement) error {
	s, err := statement.planSelect()
	if err != nil {
		return err
	}
	position, err := s.decodeNextToken()
	if err != nil {
		return err
	}
	if err := s.plan.Branches[position.branch].Err; err != nil {
		return err
	}
	page := store.Page{Stop: trace.StopAtEnd}
	lookupBytes := 0
	endBranch := min(position.branch+maxBranchesPerPage, len(s.plan.Branches))
	s.read.Accept = func(item attr.Item) bool {
		b := s.plan.Branches[position.branch]
		if b.IsLookup {
			page.ScannedCount++
			lookupBytes += item.Size()
		}
		matches := b.Filter.Matches(item)
		if matches {
			c.response.AddItem(s.Project(item))
		}
		return matches
	}
	c.response.BeginItems("Items")
	for position.branch < endBranch && page.Stop == trace.StopAtEnd && s.plan.Branches[position.branch].Err == nil {
		position, err = c.readBranch(s, position, &page)
		if err != nil {
			return err
		}
		if lookupBytes >= store.MaxPageBytes {
			page.Stop = trace.StopAtSize
		}
	}
	c.response.EndItems()
	if position.branch == len(s.plan.Branches) {
		page.Stop = trace.StopAtEnd
	} else {
		c.nextCursor = s.encodeNextToken(position)
		c.response.WriteMember("NextToken", c.nextCursor)
		if page.Stop == trace.StopAtEnd {
			page.Stop = trace.StopAtLimit
		}
	}
	if c.Trace != nil {
		c.Trace.Stop = page.Stop
	}
	c.writeConsumedCapacity()
	return nil
}

// readBranch reads the branch at position until it ends or page is full, and returns the position at which to resume.
func (c *call) readBranch(s *plannedSelect, position selectCursor, page *store.Page) (selectCursor, error) {
	b := s.plan.Branches[position.branch]
	read := &s.read
	next := selectCursor{branch: position.branch + 1}
	if b.IsLookup {
		_, err := c.Get(s.table, b.Range.From, store.SelectReadFactor(read.Consistent), read.Accept)
		if read.Limit > 0 && page.ScannedCount == read.Limit {
			page.Stop = trace.StopAtLimit
		}
		return next, err
	}
	read.Range = b.Range
	if position.after != "" {
		read.Range = b.Range.ResumeAfter(position.after, read.Reverse)
	}
	err := c.Read(read, page)
	if err != nil || page.Stop == trace.StopAtEnd {
		return next, err
	}
	lastKey := page.Last.Key
	// DynamoDB looks ahead for another entry only in an ascending keyed read without a filter.
	looksAhead := !read.Scan && !read.Reverse && b.Filter == nil
	if b.Range.EndsAt(lastKey, read.Reverse) || looksAhead && !hasEntries(read.Index, b.Range.ResumeAfter(lastKey, false)) {
		return next, nil
	}
	return selectCursor{position.branch, lastKey}, nil
}

// hasEntries reports whether ix has an entry in keyRange. It consumes no capacity.
func hasEntries(ix *store.Index, keyRange key.Range) (found bool) {
	ix.Walk(keyRange, func(*store.Entry) bool {
		found = true
		return false
	})
	return found
}

// computeFingerprint returns the sum of the hashes of n's leaves, each hashed with its path, so that the order of JSON
// members does not affect the result. path is the path to n, and nil for the root.
func computeFingerprint(n *wire.Node, path []byte) (sum uint64) {
	children := n.Children()
	if children == nil {
		hash := md5.Sum(append(path, n.Text()...))
		return binary.BigEndian.Uint64(hash[:])
	}
	for i := range children {
		childPath := append(path, children[i].Key...) //nolint:gocritic // Siblings deliberately reuse the spare capacity of path.
		if children[i].Key == "" {
			childPath = strconv.AppendInt(childPath, int64(i), 10)
		}
		sum += computeFingerprint(&children[i], append(childPath, 0))
	}
	return sum
}
