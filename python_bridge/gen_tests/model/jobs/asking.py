"""Asks pytest for some of the project's settings. It sends one message, or none if it fails."""

from gen_tests.model.jobs.program import Job, Program

Settings = dict[str, list[str]]


class AskingJob(Job):
    folder: str
    settings: list[str]


ASKING = Program[AskingJob, Settings]("gen_tests.sandboxed.entry.asking")
