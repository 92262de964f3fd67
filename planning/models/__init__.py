from planning.models.conversations import Conversation
from planning.models.decisions import GuardDecision
from planning.models.plans import Plan, PlanCommit, Reading, Revision
from planning.models.reviews import Comment, Draft, Feedback, Proof, Review, ReviewRequest, Thread

__all__ = [
    "Comment",
    "Conversation",
    "Draft",
    "Feedback",
    "GuardDecision",
    "Plan",
    "PlanCommit",
    "Proof",
    "Reading",
    "Review",
    "ReviewRequest",
    "Revision",
    "Thread",
]
