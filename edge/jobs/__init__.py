"""Heavy work that the web app asks for: the table of jobs, their runner, and each kind of job."""
