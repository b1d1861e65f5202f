"""What customers do, as two scenarios: python client.py URL"""

import sys

import requests


def logged_in(url: str, scenario: str) -> requests.Session:
    session = requests.Session()
    session.headers["X-Harness-Scenario"] = scenario
    token = session.post(f"{url}/login", json={"name": "ila", "password": "tea-for-two"}).json()
    session.headers["Authorization"] = f"Bearer {token['token']}"
    return session


def main(url: str) -> None:
    buyer = logged_in(url, "checkout")
    order = buyer.post(f"{url}/orders", json={"product": 1, "quantity": 1}).json()
    buyer.get(f"{url}/orders/{order['id']}")

    unlucky = logged_in(url, "refusals")
    unlucky.post(f"{url}/orders", json={"product": 1, "quantity": 6})
    unlucky.post(f"{url}/orders", json={"product": 2, "quantity": 1})


if __name__ == "__main__":
    main(sys.argv[1])
