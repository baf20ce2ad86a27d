package core

import "github.com/dynascope/dynascope/engine/internal/exercise"

// CheckAnswerRequest is the exercise of a lesson, and the commands of a learner's answer to it.
type CheckAnswerRequest struct {
	Exercise exercise.Exercise  `json:"exercise"`
	Commands []exercise.Command `json:"commands"`
}

// CheckAnswer replays the commands on a copy of the database, and reports which goals of the exercise they meet.
func (db *DB) CheckAnswer(request CheckAnswerRequest) (exercise.Verdict, error) {
	return request.Exercise.Check(&db.engine.server, db.data, request.Commands)
}
