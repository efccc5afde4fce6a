"""An instructor's own exercises, which have no rule: the master's answer is observed, and the record is the rule."""
