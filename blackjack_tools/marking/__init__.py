"""Marks one saved notebook. mark.py leads through the four parts: mend/, run/, confine/ and judge/."""
