# The additive policy. A policy.yaml in the overrides folder needs only the keys that it changes.
#
# A finding weighs its severity's points, times the percentages below that apply to it. The score
# is the sum over all accepted findings.

points:
  info: 0  # Honest apps have dozens of these.
  suspicious: 40
  malicious: 150

# By the finding's best evidence.
grade_percent:
  declared: 80
  present: 80
  reachable: 100
  flows: 120

# MalEval's behaviours; any other counts 100. These have the fewest honest look-alikes.
behaviours:
  - {name: Bank Stealing, percent: 150}
  - {name: Premium Service, percent: 150}
  - {name: Ransom, percent: 150}

# For a model's accepted claim, as against a rule's finding.
claim_percent: 100

# One finding gives the label of its own severity, and about three suspicious ones give malicious.
suspicious_at: 30
malicious_at: 120

# Whose label is the verdict: model (the rules', where no model gave one), rules or policy.
decider: model
