"""The HTML and SARIF reports of a run over several modules, started in a subfolder."""

import json
import re

MODULES = {
    "whole": "def double(n: int) -> int:\n    return 2 * n\n",
    "partial": "def odd(n: int) -> int:\n    if n * n == 2:\n        return 0\n    return n % 2\n",
    "faulty": "def mean(marks: dict[str, int]) -> float:\n    return 100 / len(marks)\n",
}


def test_reports_of_a_project(project):
    for name, source in MODULES.items():
        project.write(f"service/{name}.py", source)
    project.commit()
    project.root /= "service"
    flags = "--html r.html --sarif r.sarif --seed 1 --jobs 1 --max-executions 1500"
    assert project.run(".", *flags.split()).returncode == 0

    page = (project.root / "r.html").read_text()
    assert page.index("<b>3</b> modules") < page.index("<table>")
    assert re.findall(r'<td><a href="#module-(\w+)"', page)[0] == "partial"
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(re.findall(r' id="([^"]+)"', page))
    finding = page[page.index("<h2>Findings") : page.index('id="module-')]
    assert re.search(r'class="fault".*100 / len\(marks\).*fails: mean\(\{\}\)', finding)

    sarif = json.loads((project.root / "r.sarif").read_text())
    assert sarif["$schema"].endswith("sarif-schema-2.1.0.json")
    (run,) = sarif["runs"]
    (result,) = run["results"]
    assert "mean({{}})" in result["message"]["text"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"] == {"uri": "service/faulty.py"}
    assert {"shortDescription", "fullDescription", "help"} < run["tool"]["driver"]["rules"][
        0
    ].keys()
