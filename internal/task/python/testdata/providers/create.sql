create table sales (day varchar(10), amount integer);
insert into sales values ('{{ ds }}', 3);
