"""Faults around a job, placed exactly."""

import os
import stat
from contextlib import nullcontext
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.migrations.recorder import MigrationRecorder
from django.urls import reverse
from django.utils import timezone
from django.utils.module_loading import import_string

from corpora import files
from corpora.models import FittedModel, Job, Role, Source, Suggestion, User
from corpora.services import corpora, tidying, uploads
from corpora.services.accounts import accounts, members
from corpora.services.context import candidates
from corpora.services.publishing import exports
from corpora.services.suggestions import retraining
from corpora.suggesters import model_cache, querying, running
from corpora.tasks import app, outbox, queue, recovery, runner
from corpora.tasks.catalogue import TASKS
from corpora.tasks.queue import jobs_of, unfinished_jobs
from tests.conftest import add_document, work

LONG_AGO = timezone.now() - timedelta(days=40)


def upload(access):
    return uploads.receive(access, [SimpleUploadedFile("ode.txt", b"Exegi monumentum")])


def suggested(access):
    rows = Suggestion.objects.current(access.layer).filter(run__suggester="scd")
    return sorted(rows.values_list("run__document", "start", "end", "description"))


def test_a_task_delivered_twice_runs_once(owner):
    job = upload(owner)
    runner.run(job)
    runner.run(job)
    runner.deliver(job.pk)
    job.refresh_from_db()
    assert (job.state, job.attempts, owner.documents().count()) == ("done", 1, 1)


def test_a_job_that_keeps_killing_its_worker_fails_and_the_page_says_so(owner, client):
    job, jobs = upload(owner), Job.objects.filter(task="upload")
    jobs.update(state="running", heartbeat=LONG_AGO, attempts=1)
    recovery.recover("quick", alive=[job.pk])
    assert jobs.get().state == "running"
    recovery.recover("quick")
    assert jobs.get().state == "queued"
    jobs.update(state="running", attempts=recovery.MOST_ATTEMPTS)
    recovery.recover("quick")
    client.force_login(owner.user)
    assert recovery.WORKER_KEPT_STOPPING in client.get(reverse("corpus", args=[owner.corpus.slug])).text


def test_people_who_never_pause_do_not_put_a_job_off_for_ever(owner):
    queue.enqueue(owner, "suggest", title="", delay=15)
    Job.objects.update(due=timezone.now())
    assert queue.enqueue(owner, "suggest", title="", delay=15).due > timezone.now() + timedelta(seconds=10)
    Job.objects.update(created=LONG_AGO, due=LONG_AGO)
    assert queue.enqueue(owner, "suggest", title="", delay=15) == recovery.overdue("slow").get()


def test_two_people_who_ask_for_the_same_export_each_get_their_own(owner, member):
    jobs = [exports.request(access, exports.Export("jsonl")) for access in (owner, owner, member())]
    assert jobs[0] == jobs[1] != jobs[2]


@pytest.mark.parametrize("for_good", [False, True])
@pytest.mark.django_db(transaction=True)
def test_a_document_deleted_under_a_running_job_gets_nothing_and_the_others_are_served(demo, monkeypatch, for_good):
    poem, publish = demo.documents().get(title="The Ferryman's Wife"), running.runs.publish

    def delete_first(*run):
        monkeypatch.undo()
        poem.delete() if for_good else corpora.delete_document(demo, poem)
        publish(*run)

    gone = poem.pk
    monkeypatch.setattr(running.runs, "publish", delete_first)
    running.suggest_job(demo, progress=lambda share: None, suggesters=["scd"])
    served = {document for document, *_ in suggested(demo)}
    assert served and gone not in served


def test_a_corrupt_model_is_fitted_again_and_gives_the_same_answers(demo):
    question = [{"text": "the reapers bring the barley home"}]
    answer = querying.query(demo, "scd", question)
    with default_storage.open(FittedModel.objects.get().file.name, "r+b") as model:
        model.truncate(500)
    model_cache._read.cache_clear()
    Job.objects.all().delete()
    assert querying.best_descriptions(demo, question[0]["text"]) == []
    assert [job.title for job in unfinished_jobs(demo)] == ["Making suggestions"]
    assert querying.query(demo, "scd", question) == answer
    assert querying.best_descriptions(demo, question[0]["text"])


@pytest.fixture
def posted(monkeypatch):
    """What is handed to Celery, one list of jobs at a time."""
    groups = []
    monkeypatch.setattr(outbox, "post", lambda jobs: jobs and groups.append(list(jobs)))
    return groups


@pytest.fixture
def large_run(demo, posted, monkeypatch):
    """A run that has handed out its parts."""
    Job.objects.all().delete()
    monkeypatch.setattr(running, "LARGE_RUN", 4)
    job = retraining.request_run(demo, "scd", "default")
    runner.deliver(job.pk)
    assert len(posted[-1]) > 1
    return job


@pytest.mark.parametrize("a_worker_dies", [False, True])
def test_a_run_in_parts_gives_what_one_worker_would(demo, large_run, posted, a_worker_dies):
    first, *others = posted[-1]
    assert [(job, job.state) for job in jobs_of(demo)] == [(large_run, "running")]
    if a_worker_dies:
        Job.objects.filter(pk=first.pk).update(state="running", heartbeat=LONG_AGO)
    for part in others:
        runner.deliver(part.pk)
    assert 0.5 < jobs_of(demo).get().progress < 1
    recovery.recover("slow")
    runner.deliver(first.pk)
    assert [(job, job.state) for job in Job.objects.all()] == [(large_run, "done")]
    in_parts = suggested(demo)
    demo.layer.runs.all().delete()
    running.suggest(demo, "scd")
    assert in_parts and in_parts == suggested(demo)


def test_cancelling_a_run_cancels_its_parts(demo, large_run, posted):
    queue.cancel(demo, large_run)
    for part in posted[-1]:
        runner.deliver(part.pk)
    recovery.recover("slow")
    assert [job.state for job in Job.objects.all()] == ["cancelled"]
    assert not suggested(demo)


def test_a_part_that_fails_fails_the_run_with_its_reason(demo, large_run, posted, monkeypatch):
    monkeypatch.setattr(running, "suggest", lambda *_, **__: 1 / 0)
    runner.deliver(posted[-1][0].pk)
    assert [(job.state, job.error) for job in Job.objects.all()] == [("failed", "ZeroDivisionError: division by zero")]


def test_a_job_that_was_put_off_is_sent_on_and_one_behind_its_twin_is_sent_after_it(owner, posted):
    job = queue.enqueue(owner, "suggest", title="", delay=15, suggesters=[])
    queue.enqueue(owner, "suggest", title="", delay=15, suggesters=[])
    assert posted == [[job]]
    runner.deliver(job.pk)
    assert posted == [[job], [job]] and Job.objects.get().state == "queued"
    twin = Job.objects.create(layer=job.layer, user=job.user, task=job.task, key=job.key, due=LONG_AGO)
    runner.run(job)
    assert posted[-1] == [twin]


def test_each_kind_of_job_is_a_celery_task_with_its_route_and_its_delay(owner, monkeypatch):
    from annotator import celery

    for name, task in TASKS.items():
        assert f"glossator.{name}" in celery.app.tasks and import_string(f"corpora.{task.function}")
        assert celery.app.amqp.router.route({}, f"glossator.{name}")["queue"].name.endswith(f".{task.lane}")
    sent = []
    monkeypatch.setattr(
        celery.app, "send_task", lambda name, args, *_, **given: sent.append((name, *args, given["countdown"]))
    )
    monkeypatch.setattr(celery.app, "producer_or_acquire", nullcontext)
    job = queue.enqueue(owner, "suggest", title="", delay=15)
    app.send([job])
    assert sent == [("glossator.suggest", job.pk, pytest.approx(15, abs=5))]


def test_an_upload_is_on_disk_before_its_job_exists(owner, monkeypatch):
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append((os.fstat(descriptor), Job.objects.count())))
    upload(owner)
    assert [(found.st_size, jobs) for found, jobs in flushed if stat.S_ISREG(found.st_mode)] == [(16, 0)]


def test_tidying_removes_what_is_old_and_unneeded_and_nothing_else(owner):
    add_document(owner, "Kept for ever")
    waiting = upload(owner).arguments["waiting"][0][1]
    Job.objects.filter(task="upload").update(state="failed")
    for _ in range(2):
        exports.request(owner, exports.Export("jsonl"))
        work()
    first, last = Job.objects.filter(task="export").order_by("id")
    Job.objects.filter(task="export").update(due=LONG_AGO)
    orphan, young, foreign = (files.keep("sources", b"") for _ in range(3))
    source = Source.objects.get().file.name
    MigrationRecorder.Migration.objects.update(applied=LONG_AGO - timedelta(days=1))
    for name, days in ((orphan, 0), (source, 0), (waiting, 0), (first.result["file"], 0), (foreign, 2)):
        os.utime(default_storage.path(name), ((LONG_AGO - timedelta(days=days)).timestamp(),) * 2)
    tidying.tidy()
    assert list(Job.objects.filter(task="export")) == [last]
    assert all(map(default_storage.exists, (source, waiting, young, foreign, last.result["file"])))
    assert not any(map(default_storage.exists, (orphan, first.result["file"])))


def lose_rights(owner, colleague, how):
    seat = colleague.user.memberships.get().pk
    if how == "demoted":
        members.change(owner, seat, role=Role.READER)
    elif how == "removed":
        members.remove(owner, seat)
    else:
        accounts.change_standing(User.objects.create_user("root", is_staff=True), colleague.user.pk, is_active=False)


@pytest.mark.parametrize("how", ["demoted", "removed", "closed"])
def test_the_teams_work_goes_on_and_a_persons_own_does_not_when_they_lose_their_rights(owner, member, how):
    colleague = member(Role.EDITOR)
    retraining.layer_changed(colleague)
    team = [Job.objects.get(), queue.enqueue(colleague, "topics-fold", title="")]
    own = candidates.receive(colleague, text="Exegi monumentum")
    lose_rights(owner, colleague, how)
    for job in (*team, own):
        runner.run(Job.objects.get(pk=job.pk))
        job.refresh_from_db()
    assert [job.state for job in team] == ["done", "done"]
    refused = ("failed", "editor asked for this, but may not do it now.")
    assert (own.state, own.error) == (refused if how == "demoted" else ("cancelled", ""))
    queue.retry(owner, own)
    work()
    assert candidates.listed(owner).get().length == 16


def test_a_dismissed_failure_leaves_the_list_and_is_still_a_failure(owner, client):
    job = upload(owner)
    Job.objects.update(state="failed", error="The disk is full.")
    client.force_login(owner.user)
    client.post(reverse("cancel-job", args=["odes", job.pk]))
    assert not unfinished_jobs(owner)
    assert client.get(f"/api/corpora/odes/jobs/{job.pk}/").json()["state"] == "failed"
    page = client.get(reverse("job", args=["odes", job.pk])).text
    assert "The disk is full." in page and "Cancelled" not in page and ">Dismiss<" not in page
    queue.retry(owner, job)
    assert unfinished_jobs(owner) == [job]


def test_a_failure_is_listed_until_all_that_it_was_for_has_been_done(owner):
    def suggest(*names):
        return queue.enqueue(owner, "suggest", title="Making suggestions", suggesters=names)

    suggestions, ode = suggest("inline", "scd"), upload(owner)
    epode = uploads.receive(owner, [SimpleUploadedFile("epode.txt", b"Beatus ille")])
    Job.objects.update(state="failed")
    runner.run(Job.objects.get(pk=suggest("inline").pk))
    assert unfinished_jobs(owner) == [epode, ode, suggestions]
    runner.run(Job.objects.get(pk=suggest("scd").pk))
    assert unfinished_jobs(owner) == [epode, ode]
    upload(owner)
    work()
    assert unfinished_jobs(owner) == [epode]


def test_a_job_that_was_cancelled_as_its_worker_stopped_does_not_run_at_the_next_start(owner, monkeypatch):
    job = upload(owner)
    Job.objects.update(state="running", attempts=1)
    queue.cancel(owner, job)
    monkeypatch.setitem(runner.running, job.pk, Job.objects.filter(state="running"))
    runner.hand_back()
    assert Job.objects.get().state == "cancelled"
