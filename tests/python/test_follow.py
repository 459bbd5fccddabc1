import os
import select
import socket
import threading

import threadscope
from support import Case, corpus


def described(events) -> list[str]:
    return sorted(f"{event} {event.thread}" for event in events)


class TestFollow(Case):
    def setUp(self) -> None:
        super().setUp()
        path = corpus("ghc-9.0/spans.eventlog")
        self.bytes = path.read_bytes()
        self.expected = described(threadscope.open(path).events())
        self.source = self.scratch / "source"

    def test_growing_file(self) -> None:
        half = len(self.bytes) // 2
        with threadscope.follow(self.source) as stream:
            self.assertEqual(stream.poll(0.01), [])
            with self.source.open("wb", buffering=0) as file:
                file.write(self.bytes[:half])
                select.select([stream], [], [])
                events = stream.poll()
                self.assertTrue(events and not stream.ended)
                file.write(self.bytes[half:])
            events += stream
            self.assertTrue(stream.ended)
        self.assertEqual(described(events), self.expected)
        self.assertRaises(ValueError, stream.fileno)

    def test_fifo_cut_short(self) -> None:
        os.mkfifo(self.source)
        threading.Thread(target=self.source.write_bytes, args=[self.bytes[:-2]]).start()
        with threadscope.follow(self.source) as stream, self.assertWarns(threadscope.LogWarning):
            self.assertEqual(described(stream), self.expected)
        self.assertEqual(len(stream.problems), 1)

    def test_closed_fifo_is_still_read(self) -> None:
        os.mkfifo(self.source)
        with self.source.open("r+b", buffering=0) as file:  # as the runtime opens it
            with threadscope.follow(self.source) as stream:
                file.write(self.bytes[:-2])
                next(iter(stream))
            self.assertEqual(file.write(bytes(8 << 20)), 8 << 20)

    def test_socket(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as server, \
                threadscope.follow(f"127.0.0.1:{server.getsockname()[1]}") as stream:
            with server.accept()[0] as connection:
                connection.sendall(self.bytes)
            self.assertEqual(described(stream), self.expected)

    def test_closing_ends_a_wait(self) -> None:
        stream = threadscope.follow(self.source)
        threading.Timer(0.01, stream.close).start()
        self.assertEqual(list(stream), [])

    def test_not_a_log(self) -> None:
        self.assertRaises(ValueError, threadscope.follow, self.scratch)
        self.assertRaises(ValueError, list, threadscope.follow(__file__))
