version: "3.1"

stories:
  - story: A greeting, a question, a follow-up and thanks
    steps:
      - user: 你好
        intent: greeting
      - action: action_answer
      - user: "[哈密](region)有哪些[铜](commodity)矿资料"
        intent: search
      - action: action_answer
      - user: 那[富蕴县](region)呢
        intent: search
      - action: action_answer
      - user: 谢谢
        intent: thanks
      - action: action_answer

  - story: A vague request is completed by the form
    steps:
      - user: 我想找点资料
        intent: search
      - action: action_answer
      - slot_was_set: [{outcome: vague}]
      - action: search_form
      - active_loop: search_form
      - slot_was_set: [{requested_slot: region}]
      - user: "[哈密](region)"
        intent: search
      - action: search_form
      - slot_was_set: [{requested_slot: commodity}]
      - user: 不限
        intent: search
      - action: search_form
      - active_loop: null
      - slot_was_set: [{requested_slot: null}]
      - action: action_answer
      - slot_was_set: [{outcome: answered}]

  - story: Declined, then clarified, then answered
    steps:
      - user: 今天天气怎么样
        intent: off_topic
      - action: action_answer
      - slot_was_set: [{outcome: declined}]
      - user: "[一队](organisation)做过哪些工作"
        intent: search
      - action: action_answer
      - slot_was_set: [{outcome: clarify}]
      - user: "[第一地质大队](organisation)做过哪些工作"
        intent: search
      - action: action_answer
      - slot_was_set: [{outcome: answered}]

  - story: An unreadable message falls back
    steps:
      - user: /no_such_intent
        intent: nlu_fallback
      - action: utter_default
