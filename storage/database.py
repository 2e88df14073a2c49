"""Opens a database, checks its schema version, and gives out transactions."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_cache_path
from sqlalchemy import Connection, column, event, func, inspect, select, table
from sqlalchemy.exc import DBAPIError, IntegrityError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from matcher.errors import ConflictError, NewsloomError
from storage import deadlines, stems
from storage.backends import permissions
from storage.backends.engines import BUSY_SECONDS, display_name, interrupt, make_engine, parse_location
from storage.errors import DatabaseUnavailableError, WriteConflictError
from storage.schema import QUICK_REVISIONS, REVISIONS, VERSION_TABLE

__all__ = ["Connection", "Database"]  # other packages pass a connection along, and never use it

log = logging.getLogger(__name__)

_MIGRATION_LOCK = 0x6E6C_0001
_PROCESS_LOCKS = {"job": 0x6E6C_0002, "delivery": 0x6E6C_0003}
_JOB_PATIENCE_SECONDS = 0.5  # `status` takes the lock for a moment, to see whether it is free
_DEADLOCK = "40P01"
_NO_TIMEOUTS = (
    "SELECT set_config(name, '0', true) FROM pg_settings "
    "WHERE name IN ('idle_in_transaction_session_timeout', 'transaction_timeout')"
)


class Database:
    """Nothing is opened until the first transaction. The first write creates the schema."""

    def __init__(self, location: str | Path) -> None:
        url = parse_location(location)
        self.name = display_name(url)
        self._file = Path(self.name) if url.drivername == "sqlite" else None
        self._engine = make_engine(url)
        self._checked = False

    @property
    def is_file(self) -> bool:
        return self._file is not None

    @property
    def index_folder(self) -> Path:
        """For the files of the retrieval index, which are a cache."""
        if self._file:
            return Path(f"{self._file.absolute()}-index")
        return user_cache_path("newsloom") / f"index-{hashlib.sha256(self.name.encode()).hexdigest()[:12]}"

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view, which waits for no writer. It ends at the current deadline, if there is one."""
        if self._file and not self._checked and not self._file.exists():
            raise NewsloomError(f"there is no database at {self.name}; `newsloom ingest` creates one")
        if not self._checked:
            self._check(create=False)
        with self._connected() as connection, _until(deadlines.current.get(), connection):
            if self._file:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Commits when the block ends, and rolls back if it raises."""
        self.prepare()
        with self._transaction() as connection:
            yield connection

    @contextmanager
    def sole_job(self) -> Iterator[None]:
        """The nightly job's lock."""
        with self.process_lock("job", _JOB_PATIENCE_SECONDS) as held:
            if not held:
                raise ConflictError("another recluster is running on {name}", name=self.name)
            yield

    def job_is_running(self) -> bool:
        with self.process_lock("job", 0) as held:
            return not held

    def empty_journal(self) -> None:
        """SQLite's journal holds old versions of pages. A reader that still needs them is not waited for long."""
        with self._connected() as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout = 1000")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * BUSY_SECONDS}")

    def prepare(self) -> None:
        """Create the schema in an empty database. An older one waits for `migrate`, if that may take long."""
        if not self._checked:
            self._check(create=True)

    def migrate(self, progress: Callable[[str], None] = log.warning) -> tuple[str | None, str]:
        """Upgrade the schema, and index again for another stemmer. Returns the schema's version before and after."""
        from storage.migrations import upgrade

        if self._file:
            with self._connected() as connection, self._turnstile():
                # In this mode readers are never blocked. It is kept in the file.
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            permissions.restrict(self._file)
        with self._transaction() as connection:
            if not self._file:
                connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            before = self._revision(connection)
            upgrade(connection)
            if not stems.are_current(connection):
                stems.reindex(connection, progress)
        return before, REVISIONS[-1]

    def _check(self, *, create: bool) -> None:
        with self._connected() as connection:
            revision = self._revision(connection)
        pending = set(REVISIONS[REVISIONS.index(revision) + 1 :]) if revision else set()
        if revision is None and create:
            revision = self.migrate()[1]
        elif pending and pending <= QUICK_REVISIONS:
            try:
                revision = self.migrate()[1]
            except NewsloomError as error:
                advice = f"it has the older schema {revision}: run `newsloom migrate` as a user who may change it"
                raise type(error)(f"{error}; {advice}") from None
        self._require_current(revision)
        if self._file:  # only now, so that a file that was named by mistake is left as it is
            permissions.restrict(self._file)
        self._check_stems()
        self._checked = True

    def _check_stems(self) -> None:
        """A file has one machine, so it follows that machine's stemmer, if it may be written."""
        with self._connected() as connection:
            if stems.are_current(connection):
                return
        if self._file:
            with suppress(NewsloomError):
                self.migrate()
        with self._connected() as connection:
            stems.require_current(connection)

    def _revision(self, connection: Connection) -> str | None:
        if not inspect(connection).has_table(VERSION_TABLE):
            return None
        revision: str | None = connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE)))
        if revision is not None and revision not in REVISIONS:
            raise NewsloomError(
                f"{self.name} is from a newer release (schema {revision}; this one knows {REVISIONS[-1]}): "
                "upgrade newsloom"
            )
        return revision

    def _require_current(self, revision: str | None) -> None:
        if revision is None:
            raise NewsloomError(f"{self.name} holds no newsloom data yet; `newsloom ingest` creates it")
        if revision != REVISIONS[-1]:
            raise NewsloomError(f"{self.name} has the older schema {revision}: run `newsloom migrate`")

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with self._connected() as connection:
            if self._file:
                with self._turnstile():
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    @contextmanager
    def process_lock(self, name: str, patience: float) -> Iterator[bool]:
        """Gives whether it is held. It goes with the process, however that ends."""
        with ExitStack() as stack:
            if self._file:
                try:
                    held = bool(stack.enter_context(self._file_lock(name).acquire(patience)))
                except Timeout:
                    held = False
            else:
                # A transaction's lock, not a session's: behind a pooler, only a transaction keeps its connection.
                connection = stack.enter_context(self._connected()).execution_options(isolation_level="READ COMMITTED")
                stack.callback(_unlock, connection)
                connection.exec_driver_sql(_NO_TIMEOUTS)
                take = select(func.pg_try_advisory_xact_lock(_PROCESS_LOCKS[name]))
                if not (held := bool(connection.scalar(take))):
                    time.sleep(patience)
                    held = bool(connection.scalar(take))
            yield held

    def _file_lock(self, name: str) -> BaseFileLock:
        return FileLock(f"{self._file}-{name}", mode=permissions.mode_of(Path(self.name)) | 0o600)

    def _turnstile(self) -> AbstractContextManager[object]:
        """SQLite's lock has no queue. A waiting writer holds this one, so a busy writer cannot cut in again."""
        try:
            return self._file_lock("turn").acquire(poll_interval=0.005)
        except OSError as error:
            raise NewsloomError(f"cannot write beside {self.name}: {error.strerror}") from None

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except PoolTimeoutError:
            raise DatabaseUnavailableError(f"cannot use the database {self.name}: all connections are busy") from None
        except DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0]
            kind = NewsloomError
            if isinstance(error, IntegrityError) or getattr(error.orig, "sqlstate", None) == _DEADLOCK:
                kind = WriteConflictError
            elif isinstance(error, OperationalError | InterfaceError) or error.connection_invalidated:
                kind = DatabaseUnavailableError
            raise kind(f"cannot use the database {self.name}: {cause}") from None


@contextmanager
def _until(deadline: deadlines.Deadline | None, connection: Connection) -> Iterator[None]:
    if deadline is None:
        yield
        return
    driver = connection.connection.driver_connection
    event.listen(connection, "before_cursor_execute", lambda *_: deadline.check())
    try:
        with deadline.interrupting(lambda: interrupt(driver)):
            yield
    except DBAPIError:
        deadline.check()
        raise
    finally:
        if deadline.has_passed:
            connection.invalidate()  # an interrupt that is still on its way must not reach the next user


def _unlock(connection: Connection) -> None:
    """If the server is gone, so is the lock."""
    with suppress(DBAPIError):
        connection.rollback()
