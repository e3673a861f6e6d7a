recipe: default.v1
assistant_id: diwen
language: zh

# Intents and entities come from diwen's tagger (`nlu` in endpoints.yml), so Rasa trains no pipeline.
pipeline: []

policies:
  - name: RulePolicy
    # A message that no rule or story covers is read as a question, which diwen answers or declines with a reason.
    core_fallback_action_name: action_answer
  # Follows a story wherever in a conversation it starts.
  - name: AugmentedMemoizationPolicy
    max_history: 6
