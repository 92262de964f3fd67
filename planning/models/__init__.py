from planning.models.decisions import GuardDecision
from planning.models.plans import Plan, PlanCommit, Revision
from planning.models.reviews import Comment, Draft, Feedback, Proof, Review, ReviewRequest, Thread

__all__ = [
    "Comment",
    "Draft",
    "Feedback",
    "GuardDecision",
    "Plan",
    "PlanCommit",
    "Proof",
    "Review",
    "ReviewRequest",
    "Revision",
    "Thread",
]
