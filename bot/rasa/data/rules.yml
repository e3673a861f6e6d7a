version: "3.1"

rules:
  - rule: Every message for diwen goes to its reader
    steps:
      - or:
          - intent: search
          - intent: off_topic
          - intent: greeting
          - intent: help
          - intent: thanks
      - action: action_answer
    wait_for_user_input: false

  - rule: Wait after an answer
    steps:
      - action: action_answer
      - slot_was_set: [{outcome: answered}]

  - rule: Wait for the choice between two readings
    steps:
      - action: action_answer
      - slot_was_set: [{outcome: clarify}]

  - rule: Wait for another try after declining
    steps:
      - action: action_answer
      - slot_was_set: [{outcome: declined}]

  - rule: Ask for what a vague request lacks
    steps:
      - action: action_answer
      - slot_was_set: [{outcome: vague}]
      - action: search_form
      - active_loop: search_form

  - rule: Answer once the form is filled, or left for a complete question
    condition:
      - active_loop: search_form
    steps:
      - action: search_form
      - active_loop: null
      - slot_was_set: [{requested_slot: null}]
      - action: action_answer
    wait_for_user_input: false

  - rule: Fall back when a message cannot be read at all
    steps:
      - intent: nlu_fallback
      - action: utter_default
