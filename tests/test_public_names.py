"""Every public name has its parameters described, and an example that runs."""

import doctest
import sys

import pytest

import medsel_core


@pytest.mark.parametrize("name", medsel_core.__all__)
def test_the_docstring_has_parameters_and_an_example_that_runs(name, tmp_path, monkeypatch):
    public = getattr(medsel_core, name)
    assert "Parameters\n" in public.__doc__ and "{settings}" not in public.__doc__
    monkeypatch.chdir(tmp_path)
    names = dict(vars(sys.modules[public.__module__]))
    example = doctest.DocTestParser().get_doctest(public.__doc__, names, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried and not failed
