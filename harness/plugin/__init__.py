"""The gate as a pytest plugin. `pytest_oracle` declares its flags. PYTEST_DONT_REWRITE"""

pytest_plugins = ["pytest_oracle"]  # for `-p harness.plugin`
