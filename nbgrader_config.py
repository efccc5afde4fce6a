from blackjack_tools.release.configuration import set_up_course

c = get_config()  # noqa: F821
set_up_course(c, __file__)

# Your own nbgrader settings go below, for example:
# c.CourseDirectory.course_id = "cs101"
