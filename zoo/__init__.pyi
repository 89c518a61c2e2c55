from . import atlas, experiments
from .exams import EXAMS, Exam, Sitting, exam
from .models import Ensemble, Model, Simulator
from .recipe_files import LESSON, read_recipes
from .recipes import Recipe
from .scorecard import Scorecard
from .zoo import Zoo, train

__all__ = [
    "EXAMS",
    "LESSON",
    "Ensemble",
    "Exam",
    "Model",
    "Recipe",
    "Scorecard",
    "Simulator",
    "Sitting",
    "Zoo",
    "atlas",
    "exam",
    "experiments",
    "read_recipes",
    "train",
]
