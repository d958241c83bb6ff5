"""Each upload passes through a group of its own, and one bad file spoils only its own."""
from datetime import datetime

from airflow.decorators import dag, task, task_group


@dag(schedule=None, start_date=datetime(2024, 1, 1))
def media_transcode():
    @task
    def uploads():
        return [{"name": "intro.mov", "seconds": 30}, {"name": "broken.mov", "seconds": 0}, {"name": "talk.mov", "seconds": 600}]

    @task_group(group_id="file")
    def process(name, seconds):
        @task
        def probe(name, seconds):
            return {"name": name, "bitrate": 1200 // seconds}

        @task
        def encode(info, ti=None):
            same = ti.xcom_pull(task_ids="file.probe", map_indexes=ti.map_index)
            return f"{info['name'][:-4]}@{same['bitrate']}.mp4"

        return encode(probe(name, seconds))

    @task(trigger_rule="all_done")
    def playlist(files):
        return list(files)

    playlist(process.expand_kwargs(uploads()))


media_transcode()
