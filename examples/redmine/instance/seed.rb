# The data that each scenario starts from: one project, two members, an outsider and an administrator.
Redmine::DefaultData::Loader.load("en")
Setting.rest_api_enabled = "1"
Setting.plain_text_mail = "1"
Setting.login_required = "0"

project = Project.create!(name: "Garden", identifier: "garden", is_public: false)
%w[ann bob eve ada].each do |login|
  user = User.new(firstname: login.capitalize, lastname: "Example", mail: "#{login}@example.com")
  user.login, user.password, user.mail_notification = login, ENV.fetch("REDMINE_PASSWORD"), "all"
  user.admin = login == "ada"
  user.save!
  user.pref.update!(no_self_notified: true)
  next if %w[eve ada].include?(login)

  Member.create!(project: project, user: user, roles: [Role.find_by!(name: "Manager")])
end
