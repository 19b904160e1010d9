"""Statements that every mail executes. SQLAlchemy compiles each once, and the driver's cursor executes it.

`Connection.execute` takes about ten times as long as SQLite needs for such a statement.
"""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from sqlalchemy import Connection, Dialect, Select, UpdateBase
from sqlalchemy.engine.interfaces import DBAPICursor
from sqlalchemy.exc import DBAPIError

Parameters = Mapping[str, Any]
Statement = Select[Any] | UpdateBase
_Processors = list[tuple[Any, Callable[[Any], Any]]]  # each with the key or the index of its value

_NO_PARAMETERS: Parameters = MappingProxyType({})


class PreparedStatement:
    """Executes `statement` as `Connection.execute` does, with its column types, defaults and exceptions.

    The statement's SQL must not depend on its parameters' values, so it cannot have an `IN` list.
    """

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._compilations: dict[tuple[str, ...], _Compilation] = {}  # by dialect name and parameter names

    def execute(self, connection: Connection, parameters: Parameters) -> int:
        """Return the number of rows changed."""
        return self._run_statement(connection, [parameters])[0]

    def execute_many(self, connection: Connection, parameter_sets: Sequence[Parameters]) -> None:
        """Execute the statement once for each of `parameter_sets`, which must have the same keys."""
        if parameter_sets:
            self._run_statement(connection, parameter_sets)

    def fetch_rows(self, connection: Connection, parameters: Parameters = _NO_PARAMETERS) -> list[list[Any]]:
        return self._run_statement(connection, [parameters])[1]

    def fetch_row(self, connection: Connection, parameters: Parameters = _NO_PARAMETERS) -> list[Any] | None:
        """Return the first row, or None if there is none."""
        rows = self.fetch_rows(connection, parameters)
        return rows[0] if rows else None

    def fetch_value(self, connection: Connection, parameters: Parameters = _NO_PARAMETERS) -> Any:
        """Return the first column of the first row, or None if there is no row."""
        row = self.fetch_row(connection, parameters)
        return row[0] if row else None

    def _run_statement(
        self, connection: Connection, parameter_sets: Sequence[Parameters]
    ) -> tuple[int, list[list[Any]]]:
        """Return the number of rows changed, and the result rows."""
        dialect = connection.dialect
        key = (dialect.name, *parameter_sets[0])
        if key not in self._compilations:
            self._compilations[key] = _Compilation(self._statement, dialect, list(parameter_sets[0]))
        compilation = self._compilations[key]
        if not connection.in_transaction():
            connection.begin()
        driver_connection: Any = connection.connection.dbapi_connection
        try:
            cursor = driver_connection.cursor()
            _execute_sql(
                connection, cursor, compilation.sql, list(map(compilation.bind_parameters, parameter_sets))
            )
            return cursor.rowcount, compilation.read_rows(cursor)
        except dialect.loaded_dbapi.Error as error:
            if dialect.is_disconnect(error, driver_connection, None):
                connection.invalidate(error)
            error_class = dialect.loaded_dbapi.Error
            raise DBAPIError.instance(compilation.sql, None, error, error_class, dialect=dialect) from error


class _Compilation:
    """The SQL of a statement for one dialect and one set of parameters, and the conversions of its values."""

    def __init__(self, statement: Statement, dialect: Dialect, parameter_names: list[str]) -> None:
        compiled: Any = statement.compile(dialect=dialect, column_keys=parameter_names)
        self.sql: str = compiled.string
        self._positional_names: list[str] | None = compiled.positiontup
        self._constants: dict[str, Any] = compiled.construct_params(dict.fromkeys(parameter_names))
        self._constants |= {column.key: column.default.arg for column in compiled.insert_prefetch}
        self._bind_processors: _Processors = [
            (name, processor)
            for name in self._constants
            if (processor := compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
        ]
        self._returns_rows = bool(statement.exported_columns)
        self._result_processors: _Processors = [
            (index, processor)
            for index, column in enumerate(statement.exported_columns)
            if (processor := column.type.dialect_impl(dialect).result_processor(dialect, None))
        ]

    def bind_parameters(self, parameters: Parameters) -> Parameters | list[Any]:
        """Return `parameters` in the form that the driver expects."""
        values = _convert_values({**self._constants, **parameters}, self._bind_processors)
        return values if self._positional_names is None else [values[name] for name in self._positional_names]

    def read_rows(self, cursor: DBAPICursor) -> list[list[Any]]:
        rows = cursor.fetchall() if self._returns_rows else []
        return [_convert_values(list(row), self._result_processors) for row in rows]


def _execute_sql(connection: Connection, cursor: DBAPICursor, sql: str, parameter_sets: list[Any]) -> None:
    is_many = len(parameter_sets) > 1
    parameters = parameter_sets if is_many else parameter_sets[0]
    connection.dispatch.before_cursor_execute(connection, cursor, sql, parameters, None, is_many)
    if is_many:
        cursor.executemany(sql, parameters)
    else:
        cursor.execute(sql, parameters)


def _convert_values(values: Any, processors: _Processors) -> Any:
    """Apply `processors` to the dict or list `values` in place, and return it."""
    for key, processor in processors:
        values[key] = processor(values[key])
    return values
