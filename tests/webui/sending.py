"""What the Photos screen does, by the API."""

from edge.ingest.films import checksum_of
from edge.jobs.table import move_job, read_jobs
from edge.jobs.work import work


def upload(client, path):
    data = path.read_bytes()
    begun = client.post("/api/uploads", json={"name": path.name, "size": len(data), "key": str(checksum_of(path))}).json
    client.put(f"/api/uploads/{begun['id']}?offset=0", data=data)
    return begun["id"]


def describe(paths):
    return [
        {"path": f"{path.parent.name}/{path.name}", "size": path.stat().st_size, "checksum": checksum_of(path)}
        for path in paths
    ]


class Batch:
    def __init__(self, client, site_id, paths, **options):
        self._client, self._jobs = client, f"/api/sites/{site_id}/jobs"
        self.answer = client.post(self._jobs, json={"files": describe(paths), **options}).json
        self.url = f"{self._jobs}/{self.answer.get('job')}"
        self.wanted = {paths[each["index"]]: each["file"] for each in self.answer.get("wanted", ())}
        self._unsent = list(self.wanted)

    def send(self, count=None):
        """The next files, and why each was refused."""
        now = self._unsent[:count]
        del self._unsent[:count]
        return [self.hand_over(path, upload(self._client, path)).json["refusal"] for path in now]

    def hand_over(self, path, upload_id):
        return self._client.put(f"{self.url}/files/{self.wanted[path]}", json={"upload": upload_id})

    @property
    def job(self):
        return next(job for job in self._client.get(self._jobs).json["jobs"] if job["id"] == self.answer["job"])


def run_next_job(appliance):
    """In this process, as the runner would in another."""
    job = read_jobs(appliance, "state = 'queued'")[0]
    with appliance.writing() as db:
        move_job(db, job.id, ("queued",), "running")
    work(appliance, job)
    return read_jobs(appliance, "id = ?", job.id)[0]
