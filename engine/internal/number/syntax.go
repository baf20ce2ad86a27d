package number

// IsNumeric reports whether text has the syntax of a number. Parse may still reject its precision or its magnitude.
func IsNumeric(text string) bool {
	_, err := Parse(text)
	return err == nil || err.Error() != newNotNumericError(text).Error()
}
