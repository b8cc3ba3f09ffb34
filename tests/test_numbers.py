"""Numeric baselines are in general position, and their assertions hold on other machines."""

import re


def test_a_docstring_gives_shapes_ranges_and_meanings(project):
    source = '''
        import numpy as np
        def centre(points, weights):
            """
            points : ndarray, shape (n, 3)
            weights : array_like, shape (n,)
            """
            return weights @ points / weights.sum()
        def drag(P, f):
            """
            P : float
                Static pressure, in pascals.
            f : float
                Loss, between 0.01 and 0.08.
            """
            return P * f**2
    '''
    project.generate_for(source, executions=1500)
    assert "drag(150000, 0.038)" in project.readable()
    assert "[[4.0, 1.5, -2.0], [0.5, 5.0, 2.5], [3.0, -1.5, 6.0], [2.0," in project.readable()


def test_the_tolerance_follows_the_conditioning(project):
    source = """
        import math
        def steady(x: float):
            return math.sin(x)
        def shaky(x: float):
            return math.sin(1e5 * x)
        def wild(x: float):
            return math.sin(1e12 * x)
    """
    project.generate_for(source, "--no-mutation", executions=500)
    found = dict(re.findall(r"assert (\w+)\(.*rel=1e-(\d)", project.tests()))
    assert found["steady"] == "9"
    assert int(found["shaky"]) < 8
    assert "wild(" not in project.tests()


def test_a_solver_is_not_held_to_its_last_digits(project):
    source = """
        from scipy.optimize import brentq
        def cube_root(volume: float):
            return brentq(lambda side: side**3 - volume, 0, 100, xtol=1e-7)
    """
    project.generate_for(source, executions=300)
    assert "rel=1e-5" in project.readable()


def test_the_sign_of_an_eigenvector_is_not_asserted(project):
    source = """
        import numpy as np
        def modes(spring: float):
            values, vectors = np.linalg.eigh([[spring, 1.0], [1.0, 2.0]])
            return float(vectors[0, 0])
        def main_axis(spread: float):
            return np.linalg.svd([[spread, 1.0], [1.0, 2.0]])[2][-1].tolist()
        def pitch(spring: float):
            return float(np.linalg.eigh([[spring, 1.0], [1.0, 2.0]])[0][0])
    """
    project.generate_for(source, executions=300)
    assert "pitch(" in project.tests()
    assert "modes(" not in project.tests()
    assert "main_axis(" not in project.tests()


def test_a_large_array_is_checked_by_some_of_its_values(project):
    source = """
        import numpy as np
        def ramp(slope: float):
            return slope * np.linspace(0.1, 1, 500)
    """
    project.generate_for(source, executions=300)
    project.edit("subject.py", "0.1, 1,", "1, 0.1,")
    assert project.pytest().returncode == 1
