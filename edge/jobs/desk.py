"""What a job of any kind is given to work with, in its own process."""

import time

from edge.appliance.folder import Appliance
from edge.appliance.sites import find_site
from edge.jobs.table import Job, job_folder

AFTER_MAPPER = "Waiting for this site's other mapper to finish"
_REPORT_EVERY_S, _LOOK_EVERY_S = 0.5, 0.25


class Desk:
    def __init__(self, appliance: Appliance, job: Job) -> None:
        self.appliance, self.job = appliance, job
        self.site = find_site(appliance, job.site)
        self.folder = job_folder(appliance, job.id)
        self.fed = job.fed
        """What the job's `fed` was when it last took stock of its work. If it has risen since, the job runs again."""
        self._reported: tuple[str, float | None, int | None] | None = None
        self._due_s = 0.0

    def report(self, stage: str, share: float | None = None, left_s: float | None = None) -> None:
        """As often as the job likes: within a stage, the database is written only now and then."""
        now = stage, None if share is None else round(share, 3), None if left_s is None else round(left_s)
        if self._reported and stage == self._reported[0] and (now == self._reported or time.monotonic() < self._due_s):
            return
        with self.appliance.writing() as db:
            statement = "UPDATE jobs SET stage = ?, share = ?, left_s = ? WHERE id = ? AND state = 'running'"
            db.execute(statement, [*now, self.job.id])
        self._reported, self._due_s = now, time.monotonic() + _REPORT_EVERY_S

    def wait_for_mapper(self) -> None:
        """A terminal may have begun while this process was starting."""
        while self.site.is_being_mapped():
            self.report(AFTER_MAPPER)
            time.sleep(_LOOK_EVERY_S)
