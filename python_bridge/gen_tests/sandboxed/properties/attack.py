"""Makes laws the only targets of a search, which then looks for inputs that break them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gen_tests.model.catalog import Form, Parameter, Role
from gen_tests.model.code import named
from gen_tests.model.domains import contains
from gen_tests.model.laws import Law
from gen_tests.sandboxed.analysis.builder import Builder


def _guarded(law: Law, builder: Builder) -> Callable[..., None]:
    check = builder.naming.compile(list(law.givens), law.lines)
    domains = list(law.givens.values())

    def attack(*values: Any) -> None:
        try:
            if all(map(contains, domains, values)):
                check(*values)
            return
        except Exception:
            pass
        raise AssertionError  # from here, so that it counts as a broken contract

    return attack


def aim_at_laws(builder: Builder, laws: list[Law]) -> None:
    records = {record.name: record for record in builder.callables if record.role == Role.TARGET}
    for record in builder.callables:
        if record.role in (Role.TARGET, Role.PRIVATE, Role.CONTRACT):
            record.role = Role.BUILDER
    for number, law in enumerate(laws, 1):
        record = records[law.function]
        slots = {parameter.name: parameter.slot for parameter in record.parameters}
        parameters = [Parameter(name, slots[law.parameters[name]]) for name in law.givens]
        contract = replace(record, name=law.name, source=named(law.name), parameters=parameters)
        contract.form, contract.role, contract.line = Form.FUNCTION, Role.CONTRACT, number
        contract.has_receiver, contract.result_type = False, -1
        builder.add(contract, _guarded(law, builder))
