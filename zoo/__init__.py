"""Small world models of the Courtyard, the exams that they sit and the decision they exist for."""

from zoo.exams import EXAMS, Exam, Sitting, exam
from zoo.models import Ensemble, Model, Simulator
from zoo.recipe_files import LESSON, read_recipes
from zoo.recipes import Recipe
from zoo.scorecard import Scorecard
from zoo.zoo import Zoo, train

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
    "exam",
    "read_recipes",
    "train",
]
