# diwen serves both endpoints, to whoever has DIWEN_RASA_TOKEN.
nlu:
  url: ${DIWEN_URL}
  token: ${DIWEN_RASA_TOKEN}

action_endpoint:
  url: ${DIWEN_URL}/webhook
  headers:
    X-Rasa-Token: ${DIWEN_RASA_TOKEN}
  enable_selective_domain: true

tracker_store:
  type: recent_trackers.RecentTrackers
