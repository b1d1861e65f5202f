<% database = URI(ENV.fetch("REDMINE_DB")) %>
production:
  adapter: mysql2
  encoding: utf8mb4
  host: <%= database.host %>
  port: <%= database.port %>
  username: <%= database.user %>
  database: <%= database.path.delete_prefix("/") %>
