"""One module for each kind of job, named as the kind. Its run(job, loaded) returns the result, as JSON data.

The warm interpreter imports them all, after Airflow. A job finds its upload entered, and its supervisor connected.
"""
