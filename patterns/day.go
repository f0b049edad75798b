package patterns

import "example.org/lwe/patterns/internal/model"

// Day returns a date, as a person may type it, in the form 2026-03-02.
func Day(typed string) (string, error) { return model.ParseDay(typed) }
