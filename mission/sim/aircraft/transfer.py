"""The mission protocol: missions, fences and rally points, up and down."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from mission.sim.aircraft.airframe import LocalFrame
from mission.sim.aircraft.fence import Fence
from mission.sim.aircraft.wire import Message, Order, Outgoing, Sender, mav

MISSION, FENCE, RALLY = mav.MAV_MISSION_TYPE_MISSION, mav.MAV_MISSION_TYPE_FENCE, mav.MAV_MISSION_TYPE_RALLY


@dataclass(frozen=True)
class Rules:
    """How an autopilot differs. Times are by the wall clock."""

    capacity: Mapping[int, int]
    accept: Callable[[Order, int], Order | int]
    """An item of a mission type as it is stored, or the MAV_MISSION_RESULT that refuses it."""
    in_place: bool
    """A mission overwrites the stored one item by item, so an upload that fails leaves neither."""
    request: Callable[..., Message]
    retry_s: float
    give_up_s: float


class Store:
    """What outlasts the battery."""

    def __init__(self, frame: LocalFrame) -> None:
        self.frame = frame
        self.items: dict[int, list[Order]] = {MISSION: [], FENCE: [], RALLY: []}
        self.fence = Fence([], frame)
        self.current = 0
        """PX4's place in the mission. ArduPilot forgets its own."""
        self.refusals = 0
        """How many of the next missions it is to refuse."""


@dataclass
class _Upload:
    sender: Sender
    kind: int
    count: int
    heard_s: float
    asked_s: float = 0.0
    current: int | None = None
    items: list[Order] = field(default_factory=list)


class Transfers:
    def __init__(
        self,
        store: Store,
        rules: Rules,
        send: Callable[[Outgoing], None],
        received: Callable[[int, bool, int | None], None],
    ) -> None:
        """`received` hears of each whole upload: its type, whether it is new, and the item marked as current."""
        self._store, self._rules, self._send, self._received = store, rules, send, received
        self._upload: _Upload | None = None
        self._finished: _Upload | None = None

    @property
    def busy(self) -> bool:
        return self._upload is not None

    def receive(self, message: Message, sender: Sender, wall_s: float) -> None:
        name, kind = message.get_type(), message.mission_type
        if name == "MISSION_ACK":
            if self._upload and self._upload.sender == sender and not self._rules.in_place:
                self._upload = None
        elif kind not in self._store.items:
            self._answer(sender, kind, mav.MAV_MISSION_UNSUPPORTED)
        elif name == "MISSION_ITEM_INT":
            self._take(message, sender, wall_s)
        elif self._upload and (name != "MISSION_COUNT" or self._upload.sender != sender):
            self._answer(sender, kind, mav.MAV_MISSION_DENIED)
        elif name in ("MISSION_COUNT", "MISSION_CLEAR_ALL"):
            self._begin(_Upload(sender, kind, getattr(message, "count", 0), wall_s), wall_s)
        elif name == "MISSION_REQUEST_LIST":
            self._reply(sender, mav.MAVLink_mission_count_message, len(self._store.items[kind]), kind)
        elif message.seq < len(self._store.items[kind]):
            item = self._store.items[kind][message.seq]
            fields = (item.frame, item.command, 0, 1, *item.params, item.x, item.y, item.height_m, kind)
            self._reply(sender, mav.MAVLink_mission_item_int_message, message.seq, *fields)
        else:
            self._answer(sender, kind, mav.MAV_MISSION_ERROR)

    def tick(self, wall_s: float) -> None:
        if upload := self._upload:
            if wall_s - upload.heard_s > self._rules.give_up_s:
                self._end(upload, mav.MAV_MISSION_OPERATION_CANCELLED)
            elif wall_s - upload.asked_s > self._rules.retry_s:
                self._go_on(upload, wall_s)

    def _begin(self, upload: _Upload, wall_s: float) -> None:
        if upload.count > self._rules.capacity[upload.kind]:
            self._end(upload, mav.MAV_MISSION_NO_SPACE)
            return
        if self._overwrites(upload):
            del self._store.items[MISSION][upload.count :]
        self._upload, self._finished = upload, None
        self._go_on(upload, wall_s)

    def _take(self, message: Message, sender: Sender, wall_s: float) -> None:
        upload, kind = self._upload, message.mission_type
        if not upload or (upload.sender, upload.kind) != (sender, kind):
            # PX4 takes a second copy of the last item to mean that its acknowledgement was lost.
            again = self._finished and self._finished.count == message.seq + 1 and not self._rules.in_place
            self._answer(sender, kind, mav.MAV_MISSION_ACCEPTED if again else mav.MAV_MISSION_ERROR)
        elif message.seq != len(upload.items):
            if self._rules.in_place:
                self._answer(sender, kind, mav.MAV_MISSION_INVALID_SEQUENCE)
        elif kind == MISSION and self._store.refusals:
            self._store.refusals -= 1
            if self._overwrites(upload):
                del self._store.items[MISSION][1:]
            self._end(upload, mav.MAV_MISSION_ERROR)
        elif isinstance(item := self._rules.accept(Order.read(message), kind), int):
            self._end(upload, item)
        else:
            upload.items.append(item)
            upload.heard_s = wall_s
            if message.current:
                upload.current = message.seq
            if self._overwrites(upload):
                self._store.items[MISSION][message.seq : message.seq + 1] = [item]
            self._go_on(upload, wall_s)

    def _go_on(self, upload: _Upload, wall_s: float) -> None:
        if len(upload.items) < upload.count:
            upload.asked_s = wall_s
            self._reply(upload.sender, self._rules.request, len(upload.items), upload.kind)
            return
        if upload.kind == FENCE:
            fence = Fence(upload.items, self._store.frame)
            if not fence.sound:
                self._end(upload, mav.MAV_MISSION_INVALID)
                return
            self._store.fence = fence
        # Compared as text, since NaN does not equal itself.
        changed = repr(upload.items) != repr(self._store.items[upload.kind])
        self._store.items[upload.kind][:] = upload.items
        self._finished = upload
        self._end(upload, mav.MAV_MISSION_ACCEPTED)
        self._received(upload.kind, changed, upload.current)

    def _overwrites(self, upload: _Upload) -> bool:
        return self._rules.in_place and upload.kind == MISSION

    def _end(self, upload: _Upload, result: int) -> None:
        self._upload = None
        self._answer(upload.sender, upload.kind, result)

    def _answer(self, sender: Sender, kind: int, result: int) -> None:
        self._reply(sender, mav.MAVLink_mission_ack_message, result, kind)

    def _reply(self, sender: Sender, make: Callable[..., Message], *fields: float) -> None:
        self._send(Outgoing(make(sender.system, sender.component, *fields), sender.port))
