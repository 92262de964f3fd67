from planning.models.decisions import GuardDecision
from planning.models.plans import Plan, PlanCommit, Revision

__all__ = ["GuardDecision", "Plan", "PlanCommit", "Revision"]
