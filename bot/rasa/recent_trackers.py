"""Runs inside Rasa, whose own in-memory store grows for ever and makes each turn slower than the last."""

from rasa.core.tracker_store import InMemoryTrackerStore
from rasa.shared.core.events import ActionExecuted, SlotSet
from rasa.shared.core.trackers import DialogueStateTracker

MOST_CONVERSATIONS = 5000
MOST_TURNS = 8


class RecentTrackers(InMemoryTrackerStore):
    """Keeps the slots and the last turns of the conversations most recently heard from."""

    async def save(self, tracker: DialogueStateTracker) -> None:
        await self.stream_events(tracker)
        self.store.pop(tracker.sender_id, None)
        self.store[tracker.sender_id] = self.serialise_tracker(_shortened(tracker))
        if len(self.store) > MOST_CONVERSATIONS:
            del self.store[next(iter(self.store))]


def _shortened(tracker: DialogueStateTracker) -> DialogueStateTracker:
    events = list(tracker.events)
    listens = [i for i, e in enumerate(events) if isinstance(e, ActionExecuted) and e.action_name == "action_listen"]
    # An active form may have begun in the turns that would go.
    if len(listens) <= MOST_TURNS * (4 if tracker.active_loop_name else 1) + 1:
        return tracker
    start = listens[-MOST_TURNS - 1]
    slots = {event.key: event for event in events[:start] if isinstance(event, SlotSet)}
    return DialogueStateTracker.from_events(
        tracker.sender_id, [*slots.values(), *events[start:]], tracker.slots.values()
    )
