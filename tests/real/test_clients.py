"""Real clients, recorded as they are."""

from playwright.sync_api import sync_playwright

from tests.real.recording import learn, record
from tests.real.services import DJANGO, PASSWORD, SERVICES, Real


def test_chromium_logs_in_to_django_s_admin_through_the_recorder(project, program):
    def browse(url):
        with sync_playwright() as playwright:
            path = program("chromium", "chromium-browser", "google-chrome")
            page = playwright.chromium.launch(executable_path=path).new_page()
            page.goto(f"{url}/admin/")
            page.fill("#id_username", "ila")
            page.fill("#id_password", PASSWORD)
            page.click("[type=submit]")
            page.click("text=Groups")
            page.wait_for_load_state()
            assert page.url == f"{url}/admin/auth/group/"

    admin = Real(DJANGO, browse)
    record(project, admin)
    assert PASSWORD not in project.text_of("cassettes")
    learnt = learn(project, admin)
    assert learnt.status == 0, learnt.text
    run = project.gate(f"--replica-command={DJANGO}")
    assert run.status == 0, run.text
    assert project.gate(f"--replica-command=PASSWORD=another {DJANGO}").status == 1


def test_a_suite_that_uses_boto3_is_recorded(project, serve):
    url = serve(command=SERVICES["moto"].command)
    project.write(
        "test_s3.py",
        f"""
        import io, boto3
        session = boto3.Session("AKIADUMMY", "dummy-secret-key", region_name="us-east-1")
        s3 = session.client("s3", endpoint_url="{url}")
        def test_upload():
            s3.create_bucket(Bucket="box")
            s3.put_object(Bucket="box", Key="a", Body=io.BytesIO(b"\\xff\\0"))
            assert s3.get_object(Bucket="box", Key="a")["Body"].read() == b"\\xff\\0"
        """,
    )
    run = project.pytest(f"--oracle-record={url}")
    assert run.status == 0, run.text
    steps = [(x.request.body, x.answer.body) for x in project.load()[0].exchanges]
    assert steps[1:] == [(b"\xff\0", b""), (b"", b"\xff\0")]
