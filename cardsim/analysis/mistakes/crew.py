"""Worker processes that go through a list together, and hand back the results in its order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from queue import LifoQueue
from threading import Event

from cardsim.bots.remote.janitor import Janitor
from cardsim.runs.job import Job
from cardsim.runs.workers.pool import shippable
from cardsim.runs.workers.process import ProcessWorker, Worker


class Crew:
    """Bots and games run as in a tournament: watched, silent, and isolated if they were."""

    def __init__(self, job: Job, size: int) -> None:
        self._janitor, self._closed = Janitor(), Event()
        self._workers = [
            ProcessWorker(shippable(job), self._janitor, self._closed) for _ in range(size)
        ]
        self._idle: LifoQueue[ProcessWorker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size)

    def each[A, T](self, work: Callable[[Worker, A], T], items: Iterable[A]) -> Generator[T]:
        """The work's result for each item. It gets only a little ahead of whoever reads them."""
        begun: deque[Future[T]] = deque()
        try:
            for item in items:
                begun.append(self._threads.submit(self._on_idle_worker, work, item))
                if len(begun) >= 3 * len(self._workers) - 2:
                    yield _result(begun.popleft())
            while begun:
                yield _result(begun.popleft())
        finally:
            for future in begun:
                future.cancel()

    def each_as_done[A, T](
        self, work: Callable[[ProcessWorker, A], T], items: Iterable[A]
    ) -> Iterator[T]:
        """The same in the order of finishing, so that a slow item holds up no other."""
        begun = {self._threads.submit(self._on_idle_worker, work, item) for item in items}
        while begun:
            done, begun = wait(begun, 0.1, FIRST_COMPLETED)
            yield from (future.result() for future in done)

    def close(self) -> None:
        """Abandons all work, and ends the workers."""
        self._closed.set()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.reset()
        self._janitor.close()

    def _on_idle_worker[A, T](self, work: Callable[[ProcessWorker, A], T], item: A) -> T:
        worker = self._idle.get()
        try:
            return work(worker, item)
        finally:
            self._idle.put(worker)


class Solo:
    """Does a crew's work on one worker that is at hand, and that has the job."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def each[A, T](self, work: Callable[[Worker, A], T], items: Iterable[A]) -> Generator[T]:
        """The work's result for each item."""
        return (work(self._worker, item) for item in items)


def _result[T](future: Future[T]) -> T:
    while not wait([future], 0.1).done:  # On Windows, Ctrl-C cannot end a wait without a limit.
        pass
    return future.result()
