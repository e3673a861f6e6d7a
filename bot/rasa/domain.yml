version: "3.1"

intents:
  # The tagger's. Its entities do not steer the dialogue: action_answer links them to the archive's names.
  - search: {use_entities: []}
  - off_topic: {use_entities: []}
  - greeting: {use_entities: []}
  - help: {use_entities: []}
  - thanks: {use_entities: []}
  # The archive's own go here, with examples in data/nlu.yml.

# The ontology's types that the tagger finds. Years, scales, sheets and 档号 are read by rule, in the action.
entities:
  - region
  - site
  - commodity
  - stage
  - method
  - belt
  - tectonic_unit
  - rock
  - mineral
  - stratum
  - structure
  - geologic_age
  - organisation
  - person

slots:
  # How action_answer ended; rules and stories branch on it.
  outcome:
    type: categorical
    values: [answered, clarify, declined, vague]
    initial_value: answered
    mappings: [{type: custom}]
  # The last query, for follow-ups. It stays empty for diwen's HTTP clients, which carry it in `context`.
  memory:
    type: any
    mappings: [{type: custom}]
  # The visitor's own words, or 不限. validate_search_form fills them.
  region:
    type: text
    influence_conversation: false
    mappings: [{type: custom}]
  commodity:
    type: text
    influence_conversation: false
    mappings: [{type: custom}]

forms:
  search_form:
    required_slots: [region, commodity]

actions:
  - action_answer
  - validate_search_form

responses:
  utter_ask_region:
    - text: 您想找哪个地区的资料？没有要求请说“不限”。
  utter_ask_commodity:
    - text: 要找什么矿种？没有要求请说“不限”。
  utter_default:
    - text: 抱歉，我没有读懂这条消息。请用一句话说说要找什么资料。

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
