from craftwise.artifact.schedule.tasks import Habits, Part, Practice, Task, Team

__all__ = ["Habits", "Part", "Practice", "Task", "Team"]
