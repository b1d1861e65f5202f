<% mail = URI(ENV.fetch("MAIL_URL", "smtp://127.0.0.1:9")) %>
default:
  email_delivery:
    delivery_method: :smtp
    smtp_settings:
      address: <%= mail.host %>
      port: <%= mail.port %>
