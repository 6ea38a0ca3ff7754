"""The general method: following a group along one branch, in certified steps."""
