version: "3.1"

stories:
  - story: A question with two readings is clarified, then answered
    steps:
      - intent: search
      - action: action_answer
      - slot_was_set: [{outcome: clarify}]
      - intent: search
      - action: action_answer
      - slot_was_set: [{outcome: answered}]

  - story: A declined visitor asks for help, then searches
    steps:
      - intent: off_topic
      - action: action_answer
      - slot_was_set: [{outcome: declined}]
      - intent: help
      - action: action_answer
      - slot_was_set: [{outcome: answered}]
      - intent: search
      - action: action_answer
      - slot_was_set: [{outcome: answered}]
