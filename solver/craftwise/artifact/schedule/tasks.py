from craftwise.trees.schedule import Habits, Part, Practice, Task, Team

__all__ = ["Habits", "Part", "Practice", "Task", "Team"]
