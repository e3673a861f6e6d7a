version: "3.1"

nlu:
  # The tagger decides these five; their examples only illustrate them.
  - intent: search
    examples: |
      - 哈密有哪些铜矿资料
      - 我想找点资料
  - intent: off_topic
    examples: |
      - 今天天气怎么样
      - 讲个笑话
  - intent: greeting
    examples: |
      - 你好
      - 早上好
  - intent: help
    examples: |
      - 你能查什么
      - 怎么用
  - intent: thanks
    examples: |
      - 谢谢
      - 多谢你了

  # Any other intent is the archive's own, and is matched by its examples. docs/rasa.md walks through one.
