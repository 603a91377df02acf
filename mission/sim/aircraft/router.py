"""Packets between the aircraft and its two ports, and from one port to the other, over links that may fail."""

import random
import select
from collections.abc import Iterable, Sequence

from mission.sim.aircraft.ports import Port
from mission.sim.aircraft.wire import AUTOPILOT, CAMERA, SYSTEM, Message, Outgoing, Sender, mav


class Router:
    def __init__(self, ports: Sequence[Port], seed: int) -> None:
        self.ports = ports
        self.cut = False
        """Nothing passes the first port."""
        self.loss = 0.0
        self._rng = random.Random(seed)
        self._parsers = [mav.MAVLink(None) for _ in ports]
        for parser in self._parsers:
            parser.robust_parsing = True
        self._encoders = [{part: mav.MAVLink(None, SYSTEM, part) for part in (AUTOPILOT, CAMERA)} for _ in ports]
        self._known: set[Sender] = set()
        self._waiting: list[list[bytes]] = [[] for _ in ports]

    def wait(self, timeout_s: float) -> None:
        """Until something may be read."""
        poll = select.poll()
        for port in self.ports:
            for descriptor in port.descriptors():
                poll.register(descriptor, select.POLLIN)
        poll.poll(timeout_s * 1e3)

    def read(self) -> list[tuple[Message, Sender]]:
        arrived = []
        for number, port in enumerate(self.ports):
            for message in self._parsers[number].parse_buffer(port.read()) or ():
                if message.get_msgId() >= 0 and self._passes(number):
                    sender = Sender(number, message.get_srcSystem(), message.get_srcComponent())
                    self._known.add(sender)
                    self._forward(message, number)
                    arrived.append((message, sender))
        return arrived

    def write(self, outbox: Iterable[Outgoing]) -> None:
        for message, only, component in outbox:
            for number in range(len(self.ports)) if only is None else (only,):
                encoder = self._encoders[number][component]
                self._queue(number, message.pack(encoder))
                encoder.seq = (encoder.seq + 1) % 256
        for port, packets in zip(self.ports, self._waiting, strict=True):
            if packets:
                port.write(packets)
                packets.clear()

    def _forward(self, message: Message, origin: int) -> None:
        """MAVLink's routing: a message goes to each other port on which someone that it addresses has been heard."""
        system, component = getattr(message, "target_system", 0), getattr(message, "target_component", 0)
        onward = {
            known.port
            for known in self._known
            if system in (0, known.system) and (system != SYSTEM or component in (0, known.component))
        }
        for number in sorted(onward - {origin}):
            self._queue(number, bytes(message.get_msgbuf()))

    def _queue(self, number: int, packet: bytes) -> None:
        if self._passes(number):
            self._waiting[number].append(packet)

    def _passes(self, number: int) -> bool:
        return not (self.cut and number == 0) and not (self.loss and self._rng.random() < self.loss)
